/** What typed factories are built on, so that the compiler checks a plugin's options. */
package dev.argand.core.spec;
