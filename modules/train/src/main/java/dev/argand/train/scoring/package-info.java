/** What an evaluation measures, and on which of the predictions. */
package dev.argand.train.scoring;
