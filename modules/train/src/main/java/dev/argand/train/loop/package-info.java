/** Optimisers bound to their data, and what is measured between their steps. */
package dev.argand.train.loop;
