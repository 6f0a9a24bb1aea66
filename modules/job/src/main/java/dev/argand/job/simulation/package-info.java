/** The simulated data sets of the guides. Each is a function of its size and a random generator. */
package dev.argand.job.simulation;
