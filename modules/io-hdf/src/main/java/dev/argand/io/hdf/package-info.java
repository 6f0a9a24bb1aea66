/**
 * HDF5.
 *
 * <p>jHDF parses the superblock, most header messages, the older B-trees and heaps, and undoes some
 * filters. Its view of a whole file is not used, since it gives up on a group at the first object
 * that it does not know, and misplaces the chunks of growable and partly written data sets. What it
 * lacks is here, after the HDF5 File Format Specification: newer types and layouts, the chunk
 * indexes of HDF5 1.10, large groups, Fletcher32 and Bitshuffle.
 */
package dev.argand.io.hdf;
