package com.example;

import org.junit.jupiter.api.Test;
import splitcheck.SplitCheck;

class LogInputFormatTest {
  @Test
  void readsEachLineOnce() {
    SplitCheck.inputFormat(LogInputFormat.class).corpus("text").assertExactlyOnce();
  }
}
