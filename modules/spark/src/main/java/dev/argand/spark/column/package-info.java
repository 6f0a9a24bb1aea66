/** How the cells of a table become arrays, and outputs become cells. Internal: not for users. */
@NullMarked
package dev.argand.spark.column;

import org.jspecify.annotations.NullMarked;
