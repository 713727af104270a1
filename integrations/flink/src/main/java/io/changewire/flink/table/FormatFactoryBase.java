package io.changewire.flink.table;

import java.util.Set;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.factories.FormatFactory;

/** The name and the options that the factories of format {@code changewire} share. */
abstract class FormatFactoryBase implements FormatFactory {
    @Override
    public String factoryIdentifier() {
        return TableOptions.IDENTIFIER;
    }

    @Override
    public Set<ConfigOption<?>> requiredOptions() {
        return Set.of();
    }

    @Override
    public Set<ConfigOption<?>> optionalOptions() {
        return TableOptions.declared();
    }
}
