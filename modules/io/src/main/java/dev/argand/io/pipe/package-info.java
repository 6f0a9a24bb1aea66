/** Raw samples as they arrive on standard input or a named pipe, and as they leave on one. */
package dev.argand.io.pipe;
