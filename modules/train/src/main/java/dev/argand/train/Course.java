package dev.argand.train;

import dev.argand.core.Tensor;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;

/**
 * All that a run needs of its data, wherever they are.
 *
 * @param validation the loss on the held-out data at given weights
 * @param data values whose text tells these data from others
 */
record Course(
    Task task,
    Descent descent,
    Optional<ToDoubleFunction<Map<String, Tensor>>> validation,
    String description,
    List<?> data) {}
