package dev.argand.io.hdf;

import static dev.argand.io.hdf.MappedHdf5.UNDEFINED;
import static dev.argand.io.hdf.MappedHdf5.skip;
import static dev.argand.io.hdf.MappedHdf5.take;
import static dev.argand.io.hdf.MappedHdf5.unsigned;
import static dev.argand.io.hdf.MappedHdf5.unsignedByte;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.jhdf.GroupSymbolTableNode;
import io.jhdf.LocalHeap;
import io.jhdf.SymbolTableEntry;
import io.jhdf.Utils;
import io.jhdf.btree.BTreeV1;
import io.jhdf.object.message.AttributeInfoMessage;
import io.jhdf.object.message.AttributeMessage;
import io.jhdf.object.message.LinkInfoMessage;
import io.jhdf.object.message.LinkMessage;
import io.jhdf.object.message.Message;
import io.jhdf.object.message.ObjectHeaderContinuationMessage;
import io.jhdf.object.message.SharedMessage;
import io.jhdf.object.message.SymbolTableMessage;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The header of a group or a data set: a list of messages. Each is parsed only when it is asked
 * for, so that an odd one, such as an attribute of a rare type, does no harm.
 */
final class Hdf5Object {
  private static final int SHARED = 1 << 1;
  private static final int HAS_CREATION_ORDER = 1 << 2;
  private static final int HAS_ATTRIBUTE_LIMITS = 1 << 4;
  private static final int HAS_TIMES = 1 << 5;
  private static final int SOFT_LINK = 2;

  private record RawMessage(int type, int flags, ByteBuffer body) {}

  private final MappedHdf5 file;
  private final List<RawMessage> messages = new ArrayList<>();
  private final Set<Long> continuations = new HashSet<>();
  private final boolean isVersion1;
  private final int flags;

  Hdf5Object(MappedHdf5 file, long address) {
    this.file = file;
    ByteBuffer start = file.map(address, 6);
    isVersion1 = start.get(0) == 1;
    flags = start.get(5);
    if (isVersion1) {
      addMessages(file.map(address + 16, unsigned(file.map(address + 8, 4), 4)));
    } else {
      int sizeAt =
          6 + ((flags & HAS_TIMES) == 0 ? 0 : 16) + ((flags & HAS_ATTRIBUTE_LIMITS) == 0 ? 0 : 4);
      int sizeBytes = 1 << (flags & 3);
      int prefix = sizeAt + sizeBytes;
      long size = unsigned(file.map(address + sizeAt, sizeBytes), sizeBytes);
      addMessages(file.checked("OHDR", address, prefix + size).position(prefix));
    }
  }

  private void addMessages(ByteBuffer block) {
    int typeBytes = isVersion1 ? 2 : 1;
    int unusedBytes = isVersion1 ? 3 : (flags & HAS_CREATION_ORDER) == 0 ? 0 : 2;
    while (block.remaining() >= typeBytes + 3 + unusedBytes) {
      int type = (int) unsigned(block, typeBytes);
      int size = block.getChar();
      int messageFlags = unsignedByte(block);
      ByteBuffer body = take(skip(block, unusedBytes), size);
      if (type == ObjectHeaderContinuationMessage.MESSAGE_TYPE) {
        long address = file.address(body);
        long length = file.length(body);
        Guard.require(continuations.add(address), "a header runs in a circle");
        addMessages(
            isVersion1 ? file.map(address, length) : file.checked("OCHK", address, length - 4));
      } else {
        messages.add(new RawMessage(type, messageFlags, body));
      }
    }
  }

  boolean has(int type) {
    return messages.stream().anyMatch(message -> message.type == type);
  }

  /** The bytes of a message that the object must have. */
  ByteBuffer body(int type) {
    Guard.require(has(type), "a header lacks its message of type " + type);
    return bodies(type).getFirst();
  }

  private List<ByteBuffer> bodies(int type) {
    List<ByteBuffer> bodies = new ArrayList<>();
    for (RawMessage message : messages) {
      if (message.type == type) {
        ByteBuffer body = message.body.duplicate().order(ByteOrder.LITTLE_ENDIAN);
        bodies.add((message.flags & SHARED) == 0 ? body : sharedBody(type, body));
      }
    }
    return bodies;
  }

  /** A named type, for one, is kept in a header of its own. */
  private ByteBuffer sharedBody(int type, ByteBuffer reference) {
    long address = new SharedMessage(reference, file.getSuperblock()).getObjectHeaderAddress();
    return new Hdf5Object(file, address).body(type);
  }

  /** A message as jHDF parses it, if the object has it. */
  <T extends Message> Optional<T> message(int type, Class<T> parsed) {
    if (!has(type)) {
      return Optional.empty();
    }
    ByteBuffer body = body(type);
    ByteBuffer framed = ByteBuffer.allocate(8 + body.remaining()).order(ByteOrder.LITTLE_ENDIAN);
    framed.putChar((char) type).putChar((char) body.remaining()).putInt(0).put(body).flip();
    return Optional.of(parsed.cast(Message.readObjectHeaderV1Message(framed, file)));
  }

  /** The attributes whose names start with {@code prefix}, each with its bytes as text. */
  Map<String, String> attributes(String prefix) {
    List<ByteBuffer> all = bodies(AttributeMessage.MESSAGE_TYPE);
    message(AttributeInfoMessage.MESSAGE_TYPE, AttributeInfoMessage.class)
        .ifPresent(info ->
            all.addAll(
                denseMessages(
                    info.getFractalHeapAddress(), info.getAttributeNameBTreeAddress(), 0)));
    Map<String, String> found = new HashMap<>();
    for (ByteBuffer body : all) {
      int nameAt = body.get(0) < 3 ? 8 : 9;
      if (ISO_8859_1.decode(body.slice(nameAt, body.getChar(2))).toString().startsWith(prefix)) {
        AttributeMessage attribute = new AttributeMessage(body, file, new BitSet());
        ByteBuffer value = attribute.getDataBuffer();
        found.put(
            attribute.getName(), value == null ? "" : ISO_8859_1.decode(value).toString().trim());
      }
    }
    return found;
  }

  /** A group's members by name: the address of each, or {@code UNDEFINED} for a link to a path. */
  SortedMap<String, Long> members() {
    SortedMap<String, Long> members = new TreeMap<>();
    message(SymbolTableMessage.MESSAGE_TYPE, SymbolTableMessage.class)
        .ifPresent(table -> addSymbols(table, members));
    List<ByteBuffer> links = bodies(LinkMessage.MESSAGE_TYPE);
    message(LinkInfoMessage.MESSAGE_TYPE, LinkInfoMessage.class)
        .ifPresent(info ->
            links.addAll(
                denseMessages(
                    info.getFractalHeapAddress(), info.getBTreeNameIndexAddress(), Integer.BYTES)));
    for (ByteBuffer body : links) {
      LinkMessage link = LinkMessage.fromBuffer(body, file.getSuperblock());
      boolean isHard = link.getLinkType() == LinkMessage.LinkType.HARD;
      members.put(link.getLinkName(), isHard ? link.getHardLinkAddress() : UNDEFINED);
    }
    return members;
  }

  private void addSymbols(SymbolTableMessage table, Map<String, Long> members) {
    ByteBuffer names = new LocalHeap(file, table.getLocalHeapAddress()).getDataBuffer();
    for (long node : BTreeV1.createGroupBTree(file, table.getBTreeAddress()).getChildAddresses()) {
      for (SymbolTableEntry entry : new GroupSymbolTableNode(file, node).getSymbolTableEntries()) {
        members.put(
            Utils.readUntilNull(names.position(entry.getLinkNameOffset())),
            entry.getCacheType() == SOFT_LINK ? UNDEFINED : entry.getObjectHeaderAddress());
      }
    }
  }

  /**
   * Many links or attributes lie in a heap; a tree's records have their keys from byte {@code
   * keyAt}.
   */
  private List<ByteBuffer> denseMessages(long heapAddress, long treeAddress, int keyAt) {
    if (heapAddress == UNDEFINED) {
      return List.of();
    }
    MessageHeap heap = new MessageHeap(file, heapAddress);
    return BTree2.records(file, treeAddress).stream()
        .flatMap(record -> heap.get(record.position(keyAt)).stream())
        .toList();
  }
}
