/**
 * What prediction shares with training, files and Spark: what an array's shape means, how a
 * recording is cut, and how a recurrence crosses a cut. It is no part of the API.
 */
package dev.argand.nn.internal;
