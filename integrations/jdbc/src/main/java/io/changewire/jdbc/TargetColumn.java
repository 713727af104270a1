package io.changewire.jdbc;

/**
 * A column as the target's catalog describes it.
 *
 * @param declared its type in SQL
 * @param unsized that type without a size, or the type behind a domain
 * @param isGenerated whether the target computes its values
 * @param isRequired whether it is NOT NULL
 */
record TargetColumn(
        String name, TargetType type, String declared, String unsized, boolean isGenerated, boolean isRequired) {}
