package com.example;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.util.Map;
import org.junit.jupiter.api.Test;
import splitcheck.RangeReader;
import splitcheck.Replies;
import splitcheck.SplitCheck;

/** A reader that is no InputFormat needs no Hadoop. */
class RangeReaderTest {
  static final class Lines implements RangeReader {
    @Override
    public void read(String path, long start, long end, Map<String, String> options, Replies out)
        throws IOException {
      try (RandomAccessFile file = new RandomAccessFile(path, "r")) {
        if (start > 0) {
          file.seek(start - 1);
          file.readLine();
        }
        while (file.getFilePointer() < Math.min(end, file.length())) {
          out.record(file.readLine());
        }
      }
    }
  }

  @Test
  void readsEachLineOnce() {
    SplitCheck.reader(Lines.class).corpus("text/crlf").assertExactlyOnce();
  }
}
