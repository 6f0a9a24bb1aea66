/** Passes over statements: fusion, dead stores, strip mining and memory planning. */
package dev.argand.compiler.optimize;
