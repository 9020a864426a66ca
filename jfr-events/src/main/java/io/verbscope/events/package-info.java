/** What an event is: its type, its fields and one record's values. Internal to verbscope. */
@NullMarked
package io.verbscope.events;

import org.jspecify.annotations.NullMarked;
