/** Passes over statements: fusion, splitting, dead stores, strip mining and memory planning. */
package dev.argand.compiler.optimize;
