import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/**
 * Answers for java_test.go. A line of input is a pattern and some texts, in hexadecimal with commas
 * between. A line of output is a 1 or a 0 for each text: whether the pattern matches all of it.
 * Or it is "error", or "lookbehind" if Java cannot tell the length of one.
 */
class Oracle {
  public static void main(String[] args) {
    new BufferedReader(new InputStreamReader(System.in)).lines().map(Oracle::answer).forEach(System.out::println);
  }

  static String answer(String line) {
    String[] fields = line.split(",", -1);
    try {
      Pattern pattern = Pattern.compile(decode(fields[0]));
      StringBuilder answers = new StringBuilder();
      for (int i = 1; i < fields.length; i++) {
        answers.append(pattern.matcher(decode(fields[i])).matches() ? '1' : '0');
      }
      return answers.toString();
    } catch (PatternSyntaxException refused) {
      return refused.getDescription().startsWith("Look-behind") ? "lookbehind" : "error";
    } catch (NullPointerException | IndexOutOfBoundsException crashed) {
      return "error";
    }
  }

  static String decode(String hex) {
    return new String(HexFormat.of().parseHex(hex), StandardCharsets.UTF_8);
  }
}
