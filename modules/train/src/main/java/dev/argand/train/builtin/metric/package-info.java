/** The built-in metrics. Like a third party's, they use only the core. */
package dev.argand.train.builtin.metric;
