/** The HTML page about a network and its scores. */
package dev.argand.report;
