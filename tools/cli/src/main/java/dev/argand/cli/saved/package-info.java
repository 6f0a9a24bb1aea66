/** The commands that describe trained models to others. */
package dev.argand.cli.saved;
