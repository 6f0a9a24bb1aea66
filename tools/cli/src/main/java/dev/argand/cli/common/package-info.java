/** The flags that several commands share, and the console. */
package dev.argand.cli.common;
