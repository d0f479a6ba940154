package com.example;

import org.junit.Test;
import splitcheck.SplitCheck;

public class LogSplitsTest {
  @Test
  public void readsEachLineOnce() {
    SplitCheck.inputFormat(LogInputFormat.class).corpus("text").assertExactlyOnce();
  }
}
