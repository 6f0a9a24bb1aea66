/**
 * What the readers and writers of Argand share, above all storage beyond the heap. Not for users.
 */
package dev.argand.io.internal;
