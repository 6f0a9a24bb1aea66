package dev.argand.theory.exact;

import dev.argand.core.formula.Formula;
import java.util.List;

/** A factor of a {@link Monomial} that the normal form does not take apart. */
sealed interface Atom permits Symbol, Atom.Reciprocal, Atom.Log, Atom.Arg, Atom.Call, Atom.Opaque {
  /** One over a sum that vanishes on a null set at most. */
  record Reciprocal(Poly of) implements Atom {}

  /** The logarithm of a value that is positive almost everywhere. */
  record Log(Poly of) implements Atom {}

  /** The principal argument of a value that vanishes on a null set at most. */
  record Arg(Poly of) implements Atom {}

  /** A function with no rules of its own. */
  record Call(String name, Poly of, boolean real, boolean conjugated) implements Atom {}

  /** A whole formula that was too hard. */
  record Opaque(Formula formula, boolean real, boolean conjugated) implements Atom {}

  default List<Poly> arguments() {
    return switch (this) {
      case Reciprocal(Poly of) -> List.of(of);
      case Log(Poly of) -> List.of(of);
      case Arg(Poly of) -> List.of(of);
      case Call call -> List.of(call.of());
      case Symbol _, Opaque _ -> List.of();
    };
  }

  default boolean dependsOn(Atom variable) {
    return switch (this) {
      case Symbol _ -> equals(variable);
      case Reciprocal(Poly of) -> of.dependsOn(variable);
      case Opaque opaque -> !opaque.formula().variables().isEmpty();
      case Log _, Arg _, Call _ -> !arguments().getFirst().isConstant();
    };
  }

  default boolean isConstant() {
    return !dependsOn(Symbol.Z) && !dependsOn(Symbol.Z_BAR);
  }

  default Poly conj() {
    return switch (this) {
      case Symbol _ ->
          Poly.of(equals(Symbol.Z) ? Symbol.Z_BAR : equals(Symbol.Z_BAR) ? Symbol.Z : this);
      case Reciprocal(Poly of) -> of.conj().reciprocal();
      case Call(String name, Poly of, boolean real, boolean conjugated) when !real ->
          Poly.of(new Call(name, of, false, !conjugated));
      case Opaque(Formula formula, boolean real, boolean conjugated) when !real ->
          Poly.of(new Opaque(formula, false, !conjugated));
      default -> Poly.of(this);
    };
  }

  default Ball at(Ball z) {
    return switch (this) {
      case Symbol _ -> equals(Symbol.Z) ? z : equals(Symbol.Z_BAR) ? z.conj() : Ball.PI;
      case Reciprocal(Poly of) -> of.at(z).inverse();
      case Log(Poly of) -> of.at(z).log(0);
      case Arg(Poly of) -> {
        Ball value = of.at(z);
        yield value.avoidsCut()
            ? new Ball(value.log(0).im(), 0, value.log(0).radius())
            : Ball.UNKNOWN;
      }
      case Call _, Opaque _ -> Ball.UNKNOWN;
    };
  }
}
