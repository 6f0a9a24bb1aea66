/** Where results go, and how they are kept when something fails. */
package dev.argand.job.output;
