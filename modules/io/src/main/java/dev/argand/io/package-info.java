/**
 * Reads and writes data files. {@link dev.argand.io.DataFiles} is the way in: it gives a file's
 * {@link dev.argand.io.Contents}, whose {@link dev.argand.io.DataArray} need not fit the heap. A
 * {@link dev.argand.io.Format} adds a file format.
 */
package dev.argand.io;
