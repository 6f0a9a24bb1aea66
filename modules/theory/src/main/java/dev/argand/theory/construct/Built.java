package dev.argand.theory.construct;

import dev.argand.nn.Network;

/**
 * A constructed network.
 *
 * @param network an ordinary network, which saves, predicts and trains further
 * @param error its difference from its target, on random points that played no part in building it
 */
public record Built(Network network, Deviation error) {}
