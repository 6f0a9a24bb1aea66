package dev.argand.theory;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import dev.argand.core.ArgandException;
import dev.argand.core.Domain;
import dev.argand.core.plugin.Activation;
import dev.argand.core.plugin.Layer.Trait;
import dev.argand.core.plugin.LayerSpec;
import dev.argand.core.plugin.Option.PerAxis;
import dev.argand.core.plugin.Options;
import dev.argand.nn.Layers;
import dev.argand.nn.Model;
import dev.argand.nn.Trace;
import dev.argand.theory.ModelVerdict.Answer;
import dev.argand.theory.ModelVerdict.Remedy;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Tries small edits of a model, alone and then together, until the theorems say yes. */
final class Remedies {
  private static final int MOST_EDITS = 3;

  private record Edit(String description, UnaryOperator<Model> change) {}

  private final Layout layout;

  private Remedies(Layout layout) {
    this.layout = layout;
  }

  static Optional<Remedy> smallest(Layout layout) {
    return new Remedies(layout).search();
  }

  private Optional<Remedy> search() {
    // The number of repeats changes no verdict, and a short model is quick to check.
    Model brief =
        eachLayer((spec, _) -> is(spec, Trait.REPEAT) ? set(spec, "times", 1) : spec)
            .apply(layout.model());
    Set<Edit> edits =
        edits().stream()
            .filter(edit -> !edit.change.apply(brief).toString().equals(brief.toString()))
            .collect(ImmutableSet.toImmutableSet());
    for (int count = 1; count <= Math.min(MOST_EDITS, edits.size()); count++) {
      for (Set<Edit> chosen : Sets.combinations(edits, count)) {
        if (isUniversal(chosen, brief) && isUniversal(chosen, layout.model())) {
          return Optional.of(
              new Remedy(
                  chosen.stream().map(Edit::description).collect(Collectors.joining(", and ")),
                  edited(chosen, layout.model())));
        }
      }
    }
    return Optional.empty();
  }

  private static Model edited(Set<Edit> edits, Model model) {
    Model edited = model;
    for (Edit edit : edits) {
      edited = edit.change.apply(edited);
    }
    return edited;
  }

  private boolean isUniversal(Set<Edit> edits, Model model) {
    try {
      Model edited = edited(edits, model);
      Trace trace = Trace.of(edited, layout.registry());
      return trace.output().shape().equals(layout.trace().output().shape())
          && trace.output().domain() == layout.trace().output().domain()
          && ModelVerdict.byTheorems(new Layout(edited, layout.registry(), trace)).answer()
              == Answer.YES;
    } catch (ArgandException _) {
      return false; // these edits do not fit this model
    }
  }

  private List<Edit> edits() {
    boolean complex =
        layout.trace().steps().stream()
            .anyMatch(layer ->
                layer.input().domain() == Domain.COMPLEX && layer.activation().isPresent());
    String good = complex ? "modrelu" : "relu";
    String added = layout.trace().output().domain() == Domain.COMPLEX ? "modrelu" : "relu";
    int outputs = layout.trace().output().shape().get(0);
    return List.of(
        new Edit(
            "use a kernel of 2 or more along every axis",
            eachLayer((spec, next) -> feedsActivation(spec, next) ? widen(spec, "kernel") : spec)),
        new Edit(
            "use 2 or more channels",
            eachLayer(
                (spec, next) -> feedsActivation(spec, next) ? widen(spec, "channels") : spec)),
        new Edit(
            "give the hidden layers a bias",
            eachLayer((spec, next) ->
                isActivation(next) && options(spec).find("bias").equals(Optional.of(false))
                    ? set(spec, "bias", true)
                    : spec)),
        new Edit(
            "pool by sum",
            eachLayer((spec, _) -> is(spec, Trait.POOLING) ? set(spec, "operator", "sum") : spec)),
        new Edit(
            "begin with to-real, which keeps both parts",
            model -> replace(model, 0, Trait.REAL_PROJECTION, Layers.toReal())),
        new Edit(
            "end with real in place of modulus",
            model -> replace(model, model.layers().size() - 1, Trait.MODULUS, Layers.real())),
        new Edit("make the input periodic and the padding circular", this::wrapped),
        new Edit(
            "use the activation " + good,
            eachLayer((spec, _) ->
                isActivation(spec)
                    ? LayerSpec.of(good)
                    : is(spec, Trait.CONVOLUTION_BLOCK) ? set(spec, "activation", good) : spec)),
        new Edit(
            "drop the last activation", model -> dropActivation(model, model.layers().size() - 1)),
        new Edit("drop the activation before the first weights", model -> dropActivation(model, 0)),
        new Edit("end with a dense layer", model -> model.then(Layers.dense(outputs))),
        new Edit(
            "add a hidden layer with " + added,
            model -> model.then(LayerSpec.of(added), Layers.dense(outputs))));
  }

  private Model wrapped(Model model) {
    return eachLayer((spec, _) ->
            is(spec, Trait.CONVOLUTION) && spec.options().containsKey("padding")
                ? set(spec, "padding", "circular")
                : spec)
        .apply(model.withInput(model.input().wrapping()));
  }

  private Model replace(Model model, int index, Trait trait, LayerSpec replacement) {
    List<LayerSpec> layers = new ArrayList<>(model.layers());
    if (!layers.isEmpty() && is(layers.get(index), trait)) {
      layers.set(index, replacement);
    }
    return model.withLayers(layers);
  }

  private Model dropActivation(Model model, int index) {
    List<LayerSpec> layers = new ArrayList<>(model.layers());
    if (!layers.isEmpty() && isActivation(layers.get(index))) {
      layers.remove(index);
    }
    return model.withLayers(layers);
  }

  private Options options(LayerSpec spec) {
    return layout.registry().layer(spec).options();
  }

  private boolean is(LayerSpec spec, Trait trait) {
    return layout.registry().layer(spec).is(trait);
  }

  private boolean isActivation(LayerSpec spec) {
    return layout.registry().layer(spec).plugin() instanceof Activation;
  }

  private boolean feedsActivation(LayerSpec spec, LayerSpec next) {
    return is(spec, Trait.CONVOLUTION_BLOCK) || (is(spec, Trait.CONVOLUTION) && isActivation(next));
  }

  private LayerSpec widen(LayerSpec spec, String option) {
    Object value = options(spec).find(option).orElseThrow();
    List<?> sizes = value instanceof PerAxis<?> each ? each.values() : List.of(value);
    List<Integer> wider = sizes.stream().map(size -> Math.max(2, (Integer) size)).toList();
    return wider.equals(sizes)
        ? spec
        : set(spec, option, wider.size() == 1 ? wider.getFirst() : wider);
  }

  /** The layer with an option set, under whatever spelling or shorthand it had. */
  private LayerSpec set(LayerSpec spec, String option, Object value) {
    String first = layout.registry().layer(spec).plugin().options().getFirst().name();
    Map<String, Object> others = new LinkedHashMap<>(spec.options());
    others
        .keySet()
        .removeIf(key -> option.equalsIgnoreCase(key.equals(LayerSpec.SHORTHAND) ? first : key));
    return new LayerSpec(spec.name(), others, spec.origin()).with(option, value);
  }

  /** Changes every layer at any depth, given the one that follows it (itself, if none does). */
  private UnaryOperator<Model> eachLayer(BiFunction<LayerSpec, LayerSpec, LayerSpec> change) {
    return model -> model.withLayers(changed(model.layers(), change));
  }

  private List<LayerSpec> changed(
      List<LayerSpec> layers, BiFunction<LayerSpec, LayerSpec, LayerSpec> change) {
    List<LayerSpec> result = new ArrayList<>();
    for (int index = 0; index < layers.size(); index++) {
      LayerSpec spec = layers.get(index);
      if (options(spec).find("layers").orElse(null) instanceof List<?> inner
          && inner.stream().allMatch(LayerSpec.class::isInstance)) {
        spec =
            set(
                spec,
                "layers",
                changed(inner.stream().map(LayerSpec.class::cast).toList(), change));
      }
      result.add(change.apply(spec, layers.get(Math.min(index + 1, layers.size() - 1))));
    }
    return result;
  }
}
