package io.changewire;

import java.io.IOException;
import java.io.InvalidObjectException;
import java.io.Serial;
import java.io.Serializable;

/** Stands in for an event in Java serialization, so that what is stored is the versioned form and not our fields. */
final class SerializedEvent implements Serializable {
    @Serial
    private static final long serialVersionUID = 1;

    private final byte[] form;

    SerializedEvent(ChangeEvent event) {
        form = EventSerializer.toBytes(event);
    }

    @Serial
    private Object readResolve() throws InvalidObjectException {
        try {
            return EventSerializer.fromBytes(form);
        } catch (IOException e) {
            throw (InvalidObjectException) new InvalidObjectException(e.getMessage()).initCause(e);
        }
    }
}
