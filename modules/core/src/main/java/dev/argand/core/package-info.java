/** The values that every other package works with: tensors, their shapes, and faults. */
package dev.argand.core;
