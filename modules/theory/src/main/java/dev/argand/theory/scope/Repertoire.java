package dev.argand.theory.scope;

import dev.argand.core.graph.Node;
import dev.argand.theory.scope.Skill.Kind;
import dev.argand.theory.scope.Skill.Level;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What a value is proved to be able to hold. Wide values can hold all their skills at once, each in
 * channels of its own (Lemma 3). One of fixed width holds one skill at a time, so later layers may
 * rely only on what it passes on from the input unchanged.
 *
 * @param skills the classes of functions
 * @param rest what a channel is when its sources' weights for it are 0
 * @param hasConstant whether a channel can be exactly a constant other than 0
 * @param sources a bit for each layer that sets the channels one by one
 * @param channels what its channels are like
 */
record Repertoire(
    List<Skill> skills, Rest rest, boolean hasConstant, BigInteger sources, Channels channels) {
  /** More could be kept, but leaving a skill out only weakens what is proved. */
  private static final int MOST_SKILLS = 16;

  /** What a channel falls back to. */
  enum Rest {
    ZERO,
    CONSTANT,
    /** A linear function of the input at the same position. */
    INPUT,
    UNKNOWN
  }

  /** What a value's channels are like. */
  enum Channels {
    /** There is one. */
    SINGLE,
    /** Their number is fixed. */
    FIXED,
    /** There can be any number, but not each can hold each skill. */
    MIXED,
    /** There can be any number, all alike. */
    WIDE;

    boolean grow() {
      return this == MIXED || this == WIDE;
    }
  }

  static final Repertoire NONE =
      new Repertoire(List.of(), Rest.UNKNOWN, false, BigInteger.ZERO, Channels.FIXED);

  Repertoire {
    List<Skill> kept = new ArrayList<>();
    for (Skill skill : skills) {
      if (kept.stream().noneMatch(other -> other.covers(skill))) {
        kept.removeIf(skill::covers);
        kept.add(skill);
      }
    }
    skills =
        kept.stream()
            .sorted(Comparator.comparingDouble(Skill::volume).reversed())
            .limit(MOST_SKILLS)
            .toList();
  }

  Repertoire with(Stream<Skill> others) {
    return new Repertoire(others.toList(), rest, hasConstant, sources, channels);
  }

  Repertoire keeping(Function<Skill, Optional<Skill>> change) {
    return with(skills.stream().flatMap(skill -> change.apply(skill).stream()));
  }

  Repertoire in(Channels others) {
    return new Repertoire(skills, rest, hasConstant, sources, others);
  }

  /** The same, where a channel at rest is no longer linear over the complex numbers. */
  Repertoire twisted() {
    return new Repertoire(
        skills, rest == Rest.INPUT ? Rest.UNKNOWN : rest, hasConstant, sources, channels);
  }

  /** What later layers may rely on, however many of them read it. */
  Repertoire reliable() {
    return channels.grow()
        ? this
        : new Repertoire(
            where(Repertoire::isSpanned).toList(), Rest.UNKNOWN, false, sources, channels);
  }

  /** Real values taken as complex ones: only complex combinations give the complex functions. */
  Repertoire promoted() {
    return reliable().keeping(skill -> Optional.of(skill.at(Level.SPAN)));
  }

  static boolean isSpanned(Skill skill) {
    return skill.level() == Level.SPAN;
  }

  Stream<Skill> where(Predicate<Skill> test) {
    return skills.stream().filter(test);
  }

  /** After a linear layer in which every channel reads every other (Lemma 3). */
  Repertoire combined(
      Optional<Node> convolution, boolean hasBias, BigInteger layer, Channels result) {
    Repertoire input = reliable();
    boolean biased = hasBias || input.hasConstant;
    List<Skill> held = new ArrayList<>();
    List<Skill> gathered = new ArrayList<>();
    for (Skill skill : input.skills) {
      Skill moved =
          convolution
              .map(skill::through)
              .orElse(skill)
              .at(biased ? Level.BIASED : Level.CHANNEL)
              .needing(layer);
      if (moved.kind() != Kind.LINEAR && moved.kind() != Kind.COORDINATES) {
        held.add(moved);
      }
      if (moved.holds(Kind.COORDINATES)) {
        Kind kind = moved.holds(Kind.LINEAR) ? Kind.LINEAR : Kind.COORDINATES;
        Skill all = moved.as(kind).each(Skill.Axis::gathered);
        gathered.addAll(
            gathered.reversed().stream()
                .flatMap(other -> all.joined(other).stream())
                .limit(1)
                .toList());
        gathered.addFirst(all);
      }
    }
    held.addAll(gathered);
    return new Repertoire(held, Rest.ZERO, biased, layer, result);
  }

  /** After a convolution in groups, which is only sure to move each channel to any one tap. */
  Repertoire moved(Node convolution, boolean hasBias, BigInteger layer, Channels result) {
    Stream<Skill> moved =
        where(_ -> channels == Channels.WIDE && result == Channels.WIDE)
            .map(skill -> skill.through(convolution).needing(skill.needs().or(layer)));
    Repertoire plain = new Repertoire(moved.toList(), Rest.ZERO, false, sources.or(layer), result);
    return hasBias ? plain.biased() : plain;
  }

  /** After a learned gain and bias for each channel. */
  Repertoire biased() {
    List<Skill> raised =
        skills.stream().map(skill -> isSpanned(skill) ? skill : skill.at(Level.BIASED)).toList();
    return new Repertoire(raised, rest, hasConstant || channels.grow(), sources, channels);
  }

  /** After a normalisation over the channels, which spare channels make nearly affine (Lemma 9). */
  Repertoire normalized(boolean hasBias, boolean isReal, BigInteger layer) {
    boolean hasSpares =
        channels == Channels.WIDE && (rest == Rest.ZERO || (hasBias && rest == Rest.CONSTANT));
    // Only then is each channel exactly a combination of the same features, as a jump demands.
    boolean staysExact = isReal && sources.bitCount() == 1;
    List<Skill> kept =
        where(skill -> hasSpares && skill.kind() != Kind.HALFWAY)
            .map(skill -> skill.at(staysExact && !isSpanned(skill) ? Level.CHANNEL : Level.SPAN))
            .map(skill -> skill.needing(sources.or(layer)))
            .toList();
    Repertoire plain = new Repertoire(kept, Rest.ZERO, false, sources.or(layer), channels);
    return hasBias ? plain.biased() : plain;
  }

  /** After a function of each entry that is not linear. */
  Repertoire activated(Profile function) {
    if (!channels.grow()) {
      // The modulus of the input's only channel is all that ignores the phase at one position.
      boolean isEnvelope = channels == Channels.SINGLE && function.isModulus();
      Stream<Skill> envelope =
          where(skill -> isEnvelope && isSpanned(skill) && skill.kind() == Kind.LINEAR)
              .map(skill -> skill.as(Kind.MODULI));
      return new Repertoire(envelope.toList(), Rest.UNKNOWN, false, sources, channels);
    }
    List<Skill> gained =
        where(skill -> !isSpanned(skill)).flatMap(skill -> function.after(skill).stream()).toList();
    boolean isBiased = where(skill -> skill.level() == Level.BIASED).findAny().isPresent();
    Rest after = Rest.UNKNOWN;
    if (rest == Rest.ZERO && function.keepsZero()) {
      after = Rest.ZERO;
    } else if (isStill() && function.isFinite()) {
      after = Rest.CONSTANT;
    }
    return new Repertoire(gained, after, isBiased && function.givesConstants(), sources, channels);
  }

  private boolean isStill() {
    return rest == Rest.ZERO || rest == Rest.CONSTANT;
  }

  private boolean isApartFrom(Repertoire other) {
    return sources.and(other.sources).signum() == 0;
  }

  /** The channels of both, one after the other. */
  Repertoire beside(Repertoire other) {
    Repertoire a = reliable();
    Repertoire b = other.reliable();
    return new Repertoire(
        Stream.concat(a.skills.stream(), b.skills.stream()).toList(),
        a.rest == Rest.ZERO && b.rest == Rest.ZERO ? Rest.ZERO : Rest.UNKNOWN,
        a.hasConstant || b.hasConstant,
        sources.or(other.sources),
        channels.grow() || other.channels.grow() ? Channels.MIXED : Channels.FIXED);
  }

  /** A sum holds what one side holds while the other rests. */
  Repertoire plus(Repertoire other) {
    Channels result = widerOf(other);
    Repertoire a = spreadOver(result);
    Repertoire b = other.spreadOver(result);
    Rest both = Rest.UNKNOWN;
    if (a.rest == Rest.ZERO || b.rest == Rest.ZERO || a.rest == b.rest) {
      both = a.rest == Rest.ZERO ? b.rest : a.rest;
    }
    boolean constant =
        isApartFrom(other)
            && ((a.hasConstant && b.rest == Rest.ZERO) || (b.hasConstant && a.rest == Rest.ZERO));
    return new Repertoire(
        Stream.concat(a.despite(b), b.despite(a)).toList(),
        both,
        constant,
        sources.or(other.sources),
        result);
  }

  private Stream<Skill> despite(Repertoire added) {
    Stream<Skill> free = where(skill -> skill.needs().and(added.sources).signum() == 0);
    return switch (added.rest) {
      case ZERO -> free;
      case CONSTANT -> free.filter(skill -> skill.level() == Level.BIASED);
      case INPUT ->
          free.filter(skill -> !isSpanned(skill) && skill.holds(Kind.EQUIVARIANT))
              .flatMap(skill -> skill.overItsPosition().stream());
      case UNKNOWN -> Stream.empty();
    };
  }

  /** A product holds what one side holds while the other is constant, and gains by Lemma 7. */
  Repertoire times(Repertoire other) {
    Channels result = widerOf(other);
    Repertoire a = spreadOver(result);
    Repertoire b = other.spreadOver(result);
    BigInteger all = sources.or(other.sources);
    boolean isFree = isApartFrom(other) && result != Channels.MIXED;
    List<Skill> held =
        Stream.concat(a.scaledBy(b, result), b.scaledBy(a, result))
            .filter(_ -> isFree)
            .map(skill -> skill.needing(all))
            .toList();
    Rest both = a.rest == Rest.ZERO || b.rest == Rest.ZERO ? Rest.ZERO : Rest.UNKNOWN;
    return new Repertoire(held, both, isFree && a.hasConstant && b.hasConstant, all, result);
  }

  private Stream<Skill> scaledBy(Repertoire factor, Channels result) {
    Stream<Skill> kept = where(skill -> factor.hasConstant && (result.grow() || !isSpanned(skill)));
    Stream<Skill> gained =
        where(_ -> result.grow())
            .flatMap(
                linear -> factor.skills.stream().flatMap(gain -> gain.scaling(linear).stream()));
    return Stream.concat(kept, gained);
  }

  /** As an operand of a sum or product with these channels; a single one is the same in all. */
  private Repertoire spreadOver(Channels result) {
    if (result.grow()) {
      return reliable();
    }
    return result == channels ? this : with(where(Repertoire::isSpanned));
  }

  private Channels widerOf(Repertoire other) {
    if (channels == Channels.MIXED || other.channels == Channels.MIXED) {
      return Channels.MIXED;
    }
    return channels.compareTo(other.channels) > 0 ? channels : other.channels;
  }
}
