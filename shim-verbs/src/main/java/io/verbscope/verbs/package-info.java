/**
 * A binding for libibverbs. Start at {@link io.verbscope.verbs.Device}.
 *
 * <p>Devices, domains, regions and queues may be used from any thread. Requests and {@link
 * io.verbscope.verbs.Completions} are reusable buffers, each for one thread at a time.
 */
@NullMarked
package io.verbscope.verbs;

import org.jspecify.annotations.NullMarked;
