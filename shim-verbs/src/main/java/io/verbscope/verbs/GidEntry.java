package io.verbscope.verbs;

/**
 * An entry of a port's GID table.
 *
 * @param interfaceIndex the network interface that has the address, or 0
 */
public record GidEntry(int index, Gid gid, GidType type, int interfaceIndex) {}
