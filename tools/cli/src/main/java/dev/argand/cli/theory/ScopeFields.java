package dev.argand.cli.theory;

import com.google.common.base.Joiner;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import dev.argand.nn.TracedLayer;
import dev.argand.theory.ModelVerdict;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What {@code check} prints of a model's scope and guarantees. */
final class ScopeFields {
  private static final int MOST_OFFSETS = 12;
  private static final Joiner COMMAS = Joiner.on(", ");

  private ScopeFields() {}

  static Map<String, Object> forPrograms(ModelVerdict verdict) {
    ModelVerdict.Scope scope = verdict.approximates();
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("verdict", scope.verdict().toString());
    scope
        .phase()
        .ifPresent(phase ->
            fields.putAll(ImmutableMap.of("span", scope.span(), "phase", phase.toString())));
    fields.put("summary", scope.summary());
    fields.put("unread", scope.unread());
    scope
        .narrowest()
        .ifPresent(layer ->
            fields.put(
                "narrowest", ImmutableMap.of("key", layer.key(), "channels", channels(layer))));
    fields.put("reasons", scope.reasons());
    return ImmutableMap.of(
        "approximates",
        fields,
        "guarantees",
        verdict.guarantees().stream().map(String::valueOf).toList());
  }

  static Map<String, Object> forPeople(ModelVerdict verdict) {
    ModelVerdict.Scope scope = verdict.approximates();
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put(
        "guarantees", verdict.guarantees().isEmpty() ? "none" : COMMAS.join(verdict.guarantees()));
    if (scope.unread().stream().anyMatch(offsets -> !offsets.isEmpty())) {
      fields.put("unread", unread(scope.unread()));
    }
    scope
        .narrowest()
        .ifPresent(layer -> fields.put("narrowest", layer + ", of width " + channels(layer)));
    return fields;
  }

  private static int channels(TracedLayer layer) {
    return layer.output().shape().get(0);
  }

  private static String unread(List<List<Integer>> byAxis) {
    List<String> parts = new ArrayList<>();
    for (int axis = 0; axis < byAxis.size(); axis++) {
      List<Integer> offsets = byAxis.get(axis);
      if (!offsets.isEmpty()) {
        parts.add(
            "offsets "
                + COMMAS.join(Iterables.limit(offsets, MOST_OFFSETS))
                + (offsets.size() > MOST_OFFSETS
                    ? " and " + (offsets.size() - MOST_OFFSETS) + " more"
                    : "")
                + (byAxis.size() > 1 ? " along axis " + (axis + 1) : ""));
      }
    }
    return String.join("; ", parts);
  }
}
