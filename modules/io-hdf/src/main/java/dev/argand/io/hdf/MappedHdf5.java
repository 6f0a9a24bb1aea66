package dev.argand.io.hdf;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.argand.core.ArgandException;
import dev.argand.io.internal.Segments;
import io.jhdf.Superblock;
import io.jhdf.Superblock.SuperblockV0V1;
import io.jhdf.Superblock.SuperblockV2V3;
import io.jhdf.SymbolTableEntry;
import io.jhdf.Utils;
import io.jhdf.checksum.ChecksumUtils;
import io.jhdf.storage.HdfBackingStorage;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;

/** The bytes of an HDF5 file by address, for jHDF's parsers and for ours. */
final class MappedHdf5 implements HdfBackingStorage {
  /** The address of what was never written. */
  static final long UNDEFINED = -1;

  private static final String SIGNATURE = "\u0089HDF\r\n\u001a\n";
  private static final int SUPERBLOCK_BYTES = 256;
  private static final int CHECKSUM_BYTES = 4;

  private final MemorySegment file;

  /** Where the superblock starts and addresses count from; a user's own bytes may come first. */
  private final long base;

  private final Superblock superblock;

  MappedHdf5(MemorySegment file) {
    this.file = file;
    base = findSuperblock(file);
    superblock =
        Superblock.readSuperblock(buffer(Segments.start(file.asSlice(base), SUPERBLOCK_BYTES)));
  }

  private static long findSuperblock(MemorySegment file) {
    for (long at = 0; at + SIGNATURE.length() <= file.byteSize(); at = Math.max(512, 2 * at)) {
      if (Segments.text(file.asSlice(at, SIGNATURE.length()), ISO_8859_1).equals(SIGNATURE)) {
        return at;
      }
    }
    throw new ArgandException("not an HDF5 file: it lacks the signature");
  }

  long rootGroup() {
    return superblock instanceof SuperblockV0V1 old
        ? new SymbolTableEntry(this, old.getRootGroupSymbolTableAddress()).getObjectHeaderAddress()
        : ((SuperblockV2V3) superblock).getRootGroupObjectHeaderAddress();
  }

  MemorySegment bytes(long address, long length) {
    return Segments.slice(file.asSlice(base), address, length);
  }

  /** A block of {@code length} bytes that is followed by its checksum. */
  ByteBuffer checked(long address, long length) {
    ByteBuffer block = map(address, length + CHECKSUM_BYTES);
    ChecksumUtils.validateChecksum(block);
    return block.rewind().limit((int) length);
  }

  /** The same for a block that starts with a signature; the buffer stands after that. */
  ByteBuffer checked(String signature, long address, long length) {
    Guard.require(
        Segments.text(bytes(address, signature.length()), ISO_8859_1).equals(signature),
        "the block at " + address + " is no " + signature);
    return checked(address, length).position(signature.length());
  }

  /** Reads an address, which is {@link #UNDEFINED} if all its bits are set. */
  long address(ByteBuffer in) {
    long address = unsigned(in, getSizeOfOffsets());
    return address == -1L >>> (Long.SIZE - 8 * getSizeOfOffsets()) ? UNDEFINED : address;
  }

  /** Reads a size or a count. */
  long length(ByteBuffer in) {
    return unsigned(in, getSizeOfLengths());
  }

  static long unsigned(ByteBuffer in, int bytes) {
    return Utils.readBytesAsUnsignedLong(in, bytes);
  }

  static int unsignedByte(ByteBuffer in) {
    return Byte.toUnsignedInt(in.get());
  }

  /** Reads so many bytes as a buffer of their own. */
  static ByteBuffer take(ByteBuffer in, int bytes) {
    ByteBuffer part = in.slice(in.position(), bytes).order(ByteOrder.LITTLE_ENDIAN);
    skip(in, bytes);
    return part;
  }

  static ByteBuffer skip(ByteBuffer in, int bytes) {
    return in.position(in.position() + bytes);
  }

  /** The width of a field whose values go up to {@code most}. */
  static int bytesToHold(long most) {
    return log2(Math.max(1, most)) / 8 + 1;
  }

  static int log2(long value) {
    return Long.SIZE - 1 - Long.numberOfLeadingZeros(value);
  }

  static ByteBuffer buffer(MemorySegment bytes) {
    return ByteBuffer.wrap(bytes.toArray(JAVA_BYTE)).order(ByteOrder.LITTLE_ENDIAN);
  }

  @Override
  public ByteBuffer readBufferFromAddress(long address, int length) {
    return map(address, length);
  }

  @Override
  public ByteBuffer map(long address, long length) {
    return bytes(address, length).asByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
  }

  @Override
  public ByteBuffer mapNoOffset(long address, long length) {
    return map(address - base, length);
  }

  @Override
  public long getUserBlockSize() {
    return base;
  }

  @Override
  public Superblock getSuperblock() {
    return superblock;
  }

  @Override
  public int getSizeOfOffsets() {
    return superblock.getSizeOfOffsets();
  }

  @Override
  public int getSizeOfLengths() {
    return superblock.getSizeOfLengths();
  }

  @Override
  public long size() {
    return file.byteSize();
  }

  @Override
  public boolean inMemory() {
    return true;
  }

  @Override
  public FileChannel getFileChannel() {
    throw new UnsupportedOperationException("the file is mapped");
  }

  @Override
  public void close() {}
}
