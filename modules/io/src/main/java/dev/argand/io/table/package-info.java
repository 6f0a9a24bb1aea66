/** Tables of text, such as CSV: finding their layout, reading their cells and writing them. */
package dev.argand.io.table;
