/** MATLAB's files: versions 4 and 5 to 7, and the way to HDF5 for 7.3. */
package dev.argand.io.hdf.mat;
