/** Every event type, declared once. Internal to verbscope. */
@NullMarked
package io.verbscope.events.catalog;

import org.jspecify.annotations.NullMarked;
