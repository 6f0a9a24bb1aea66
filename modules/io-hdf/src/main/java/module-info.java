import org.jspecify.annotations.NullMarked;

/** MAT and HDF5 files. Apart from the other formats, since its libraries are automatic modules. */
@NullMarked
module dev.argand.io.hdf {
  requires dev.argand.io;
  requires com.google.common;
  requires com.ning.compress.lzf;
  requires io.jhdf;
  requires org.lz4.java;
  requires us.hebi.matlab.mat.mfl.core;

  // What jhdf needs, but as an automatic module cannot ask for.
  requires org.apache.commons.lang3;
  requires org.slf4j;

  provides dev.argand.io.Format with
      dev.argand.io.hdf.Hdf5,
      dev.argand.io.hdf.mat.Mat;
}
