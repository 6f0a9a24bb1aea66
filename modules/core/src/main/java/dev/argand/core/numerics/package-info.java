/** Dense linear algebra on plain arrays, for the solvers of training and of theory. */
package dev.argand.core.numerics;
