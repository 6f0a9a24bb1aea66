/** The arrangements of a matrix product, and what each costs. */
package dev.argand.compiler.product;
