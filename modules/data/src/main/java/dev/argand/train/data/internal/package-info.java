/**
 * Reads a data set for one network, and joins its parts so that nothing later can tell where they
 * were cut. It is no part of the API.
 */
package dev.argand.train.data.internal;
