package splitcheck;

import java.util.List;

/** A reader on one input. It implements what it has declared, and answers through Replies. */
public interface OpenInput {
  /** Makes the reader for an input, when that is first asked about. */
  interface Opener {
    OpenInput open(Input input) throws Exception;
  }

  /** Sends the records of a range of the file with this index. */
  default void readRange(int file, long start, long end) throws Exception {
    throw new SetupError("the adapter reads no ranges");
  }

  /** Sends the splits of the whole input at this split size. */
  default void sendSplits(long size) throws Exception {
    throw new SetupError("the adapter makes no splits");
  }

  /** Sends the records of a split that was given this token. */
  default void readToken(byte[] token) throws Exception {
    throw new SetupError("the adapter reads no tokens");
  }

  /** Sends the records of a whole job at this split size. */
  default void runJob(long size) throws Exception {
    throw new SetupError("the adapter runs no jobs");
  }

  /** Reads a range of the first file, and after some records asks for its tail from {@code at}. */
  default void handOver(long start, long end, long after, long at) throws Exception {
    readRange(0, start, end);
  }

  /** Writes records, each a key and a value, into a new folder. */
  default void write(String folder, List<byte[][]> records) throws Exception {
    throw new SetupError("the adapter writes no records");
  }
}
