/** Decides how a batch is cut into tiles, and how threads divide the tiles and their statements. */
package dev.argand.compiler.schedule;
