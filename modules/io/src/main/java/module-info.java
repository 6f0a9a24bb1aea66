import org.jspecify.annotations.NullMarked;

/** Array, table and signal files, read as views that need not fit the heap. */
@NullMarked
module dev.argand.io {
  requires transitive dev.argand.data;
  requires ch.randelshofer.fastdoubleparser;
  requires com.google.common;
  requires de.siegmar.fastcsv;
  requires org.apache.commons.compress;
  requires org.tukaani.xz;

  exports dev.argand.io;
  exports dev.argand.io.dataset;
  exports dev.argand.io.internal to
      dev.argand.io.hdf;

  uses dev.argand.io.Format;

  provides dev.argand.io.Format with
      dev.argand.io.format.Npy,
      dev.argand.io.format.Npz,
      dev.argand.io.format.RawSignal,
      dev.argand.io.format.Sigmf,
      dev.argand.io.format.Wav,
      dev.argand.io.table.Table;
}
