package dev.argand.io.hdf;

import com.google.common.collect.ImmutableSet;
import dev.argand.core.ArgandException;
import dev.argand.io.Contents;
import dev.argand.io.DataArray;
import dev.argand.io.Format.Item;
import dev.argand.io.hdf.Hdf5Type.FixedText;
import dev.argand.io.hdf.Hdf5Type.HeapText;
import dev.argand.io.hdf.Hdf5Type.Numeric;
import dev.argand.io.hdf.Hdf5Type.Other;
import io.jhdf.object.message.DataSpaceMessage;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Lists the objects of a file. One that cannot be read is listed with the reason. */
final class Hdf5Items {
  private static final int MAX_DEPTH = 32;
  private static final int MAX_OBJECTS = 1 << 20;
  private static final String MATLAB_CLASS = "MATLAB_class";

  /** The groups in which MATLAB keeps the insides of its cells and objects. */
  private static final ImmutableSet<String> MATLAB_INSIDES =
      ImmutableSet.of("#refs#", "#subsystem#");

  private final MappedHdf5 file;
  private final List<Item> items = new ArrayList<>();

  /** The groups on the way to the present one; a link back to any of them would never end. */
  private final Set<Long> ancestors = new HashSet<>();

  private int objects;

  private Hdf5Items(MappedHdf5 file) {
    this.file = file;
  }

  static List<Item> of(MappedHdf5 file) {
    Hdf5Items listing = new Hdf5Items(file);
    listing.addMembers(file.rootGroup(), new Hdf5Object(file, file.rootGroup()), "");
    return listing.items;
  }

  private void addMembers(long address, Hdf5Object group, String prefix) {
    Map<String, Long> members = group.members();
    ancestors.add(address);
    for (Map.Entry<String, Long> member : members.entrySet()) {
      String name = prefix + member.getKey();
      if (++objects > MAX_OBJECTS) {
        throw new ArgandException(
            "it has over " + MAX_OBJECTS + " groups and data sets, which is the limit");
      }
      try {
        add(name, member.getValue());
      } catch (RuntimeException | StackOverflowError fault) {
        if (objects > MAX_OBJECTS) {
          throw fault;
        }
        items.add(Item.unreadable(name, Guard.explained(fault)));
      }
    }
    ancestors.remove(address);
  }

  private void add(String name, long address) {
    if (address == MappedHdf5.UNDEFINED || ancestors.contains(address)) {
      items.add(Item.other(name, "a link"));
      return;
    }
    Hdf5Object object = new Hdf5Object(file, address);
    Map<String, String> matlab = object.attributes("MATLAB_");
    if (matlab.containsKey("MATLAB_sparse")) {
      items.add(Item.other(name, "sparse matrix"));
    } else if (object.has(DataSpaceMessage.MESSAGE_TYPE)) {
      items.add(dataset(name, object, matlab));
    } else if (ancestors.size() > MAX_DEPTH) {
      items.add(Item.other(name, "a group more than " + MAX_DEPTH + " deep"));
    } else if (matlab.containsKey(MATLAB_CLASS)) {
      items.add(Item.other(name, matlab.get(MATLAB_CLASS)));
      addMembers(address, object, name + ".");
    } else if (!MATLAB_INSIDES.contains(name)) {
      addMembers(address, object, name + "/");
    }
  }

  private Item dataset(String name, Hdf5Object object, Map<String, String> matlab) {
    String matlabClass = matlab.getOrDefault(MATLAB_CLASS, "");
    if (!matlabClass.matches("|double|single|logical|u?int\\d+")) {
      return Item.other(name, matlabClass);
    }
    if (matlab.containsKey("MATLAB_empty")) {
      return Item.other(name, "empty");
    }
    boolean isColumnMajor = !matlabClass.isEmpty();
    Hdf5Dataset dataset = new Hdf5Dataset(file, object);
    List<Long> sizes = isColumnMajor ? dataset.sizes().reversed() : dataset.sizes();
    return switch (dataset.type()) {
      case Numeric numeric ->
          array(
              name,
              numeric.domain() + " " + sizes,
              () -> {
                DataArray values = dataset.numbers(numeric);
                return Contents.array(isColumnMajor ? values.reversed() : values);
              });
      case FixedText _, HeapText _ ->
          sizes.size() == 1 || sizes.stream().filter(size -> size != 1).count() == 1
              ? array(name, "names " + sizes, () -> Contents.names(dataset.names()))
              : Item.other(name, "text " + sizes);
      case Other other -> Item.other(name, other.description() + " " + sizes);
    };
  }

  private static Item array(String name, String summary, Guard.Work<Contents> read) {
    return Item.array(
        name,
        summary,
        () -> {
          try {
            return Guard.run(read);
          } catch (ArgandException fault) {
            throw fault.at(name);
          }
        });
  }
}
