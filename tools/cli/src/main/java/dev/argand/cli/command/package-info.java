/** The commands that train, run and show models. Each parses its flags and calls a library. */
package dev.argand.cli.command;
