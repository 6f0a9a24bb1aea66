/** Whole jobs: training or scoring with their files, checkpoints and reports. */
package dev.argand.job;
