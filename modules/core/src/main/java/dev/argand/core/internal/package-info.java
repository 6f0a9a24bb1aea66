/** Plumbing that Argand's own modules share: safe writing of files, and the wording of messages. */
package dev.argand.core.internal;
