/** What runs a graph. */
package dev.argand.core.backend;
