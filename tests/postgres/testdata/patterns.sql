-- Classes and case beyond ASCII
SELECT 'é' ~ '^\w$', 'é' ~* 'É', 'É' ~* '[à-ÿ]', 'ſ' ~* 's', 'K' ~* '[j-l]', '٣' ~ '\d', 'é' !~ '\W', 'é' !~* '[[:upper:]]'
SELECT c, string_agg(x, '' ORDER BY x) FILTER (WHERE x ~ ('[[:' || c || ':]]')) AS members FROM unnest(ARRAY['alnum', 'alpha', 'ascii', 'blank', 'cntrl', 'digit', 'graph', 'lower', 'print', 'punct', 'space', 'upper', 'word', 'xdigit']) c, regexp_split_to_table(E'aFz09_ $+-~\t\n\r\x7f\u00a0\u2003\u2028éÉßσΣя中٣€—«😀', '') x GROUP BY c
-- Escapes, constraints and options
SELECT 'a b' ~ 'a\b', E'a\b' ~ 'a\b', 'a\' ~ 'a\B', 'a b' ~ 'a\y', 'éa' ~ '\ma', 'Aé😀' ~ '\101\u00e9\U0001F600', E'\x01' ~ '\cA'
SELECT E'a\nb' ~ 'a.b', E'a\nb' ~ '(?n)a.b', E'a\nb' ~ '^b', E'a\nb' ~ '(?w)^b', E'a\n' ~ 'a$', E'a\nb' ~ '(?p)a\Db', E'a\nb' ~ '(?p)a[^x]b'
SELECT 'a.c' ~ '***=a.c', 'abc' ~ '***=a.c', 'ABC' ~ '***:(?i)abc', 'abc' ~* '(?c)ABC', 'a.c' ~ '(?q)a.c', 'ab' ~ '(?x) a b # c', 'a{x}' ~ 'a{x}'
SELECT 'b' ~ '[a-z&&[^aeiou]]', '-' ~ '[[.-.]]', 'a' ~ '[[=a=]]', ']' ~ '[]]', '\' ~ '[\\]', 'x' ~ '[\D]', 'ab' ~ 'a(?!c)(?<=a)b', 'x' ~ ANY (ARRAY['y', '^x'])
SELECT 'a' ~ 'a)|(b'
SELECT 'a' ~ '(a'
SELECT 'a' ~ '[a'
SELECT 'a' ~ '[b-a]'
SELECT 'a' ~ '[\w-z]'
SELECT 'a' ~ '[[:letter:]]'
SELECT 'a' ~ 'a{256}'
SELECT 'a' ~ 'a{1'
SELECT 'a' ~ 'a**'
SELECT 'a' ~ 'a(?i)b'
SELECT 'a' ~ '\pL'
SELECT 'a' ~ '(?z)a'
-- The functions
SELECT regexp_like('Abc', 'a', 'i'), regexp_like('a.', 'a.', 'q'), regexp_like(NULL, 'a'), regexp_count('ééaé', 'é'), regexp_count('ééaé', 'É', 2, 'i'), regexp_count('ab', ''), regexp_count('ab', '', 3), regexp_count('ab', '', 4)
SELECT regexp_match('weeknights', '(week|wee)(night|knights)')::text, regexp_match('abc01234xyz', '(.*?)(\d+)(.*)')::text, regexp_match('ab', 'a|ab')::text, regexp_match('a', 'b')::text, regexp_match('b', '(a)?b')::text, (regexp_match('k=v', '(\w)=(\w)'))[2]
SELECT m::text FROM regexp_matches('a1 b2', '(\w)(\d)', 'g') AS m
SELECT m::text FROM regexp_matches('a1 b2', '\d') AS m
SELECT count(*) FROM regexp_matches(NULL, '\d')
SELECT regexp_split_to_table('a, b,,c', ',\s*')
SELECT regexp_split_to_array('the fox', '\s*')::text, regexp_split_to_array('', ',')::text, regexp_split_to_array(',a,', ',')::text, regexp_split_to_array('aXb', 'x', 'i')::text
SELECT regexp_replace('banana', 'a', 'o'), regexp_replace('banana', 'A', 'o', 'gi'), regexp_replace('banana', 'a', 'o', 3), regexp_replace('banana', 'a', 'o', 1, 2), regexp_replace('banana', 'A', 'o', 3, 0, 'i'), regexp_replace('banana', 'a', 'o', 1, 2, 'g')
SELECT regexp_replace('ab', '(a)(x)?', '\1\2\3\&\\\0\é\'), regexp_replace('éé', '', '-', 'g'), regexp_replace('abc', 'b*', '-', 'g'), regexp_replace('aaa', '^a', '-', 'g')
SELECT regexp_instr('é12 é34', '\d+'), regexp_instr('é12 é34', '\d+', 1, 2, 1), regexp_instr('é12', '(É)(\d)', 1, 1, 0, 'i', 2), regexp_instr('a', 'b'), regexp_instr('a', 'a', 1, 1, 0, '', 1), regexp_instr('a', 'a', 1, 1, 0, '', 2)
SELECT regexp_substr('é12 é34', '\d+', 3), regexp_substr('é12 é34', 'é(\d)', 1, 2, '', 1), regexp_substr('a', 'a', 1, 2), regexp_substr('b', '(a)?b', 1, 1, '', 1)
SELECT substring('foobar' FROM 'o.b'), substring('foobar', 'o(.)b'), substring('foobar' FROM '(x)?o'), substring('foobar', 2, 3), substring('foobar' FROM '%#"o_b#"%' FOR '#'), substring('foobar' SIMILAR '#"o_b#"%' ESCAPE '#')
SELECT 'abc' SIMILAR TO 'abc', 'abc' SIMILAR TO 'a', 'abc' SIMILAR TO '%(b|d)%', 'abc' NOT SIMILAR TO 'a.c', 'a%' SIMILAR TO 'a!%' ESCAPE '!', 'a\' SIMILAR TO 'a\' ESCAPE '', 'a' SIMILAR TO NULL
SELECT 'a' SIMILAR TO 'a' ESCAPE 'xy'
SELECT substring('a' SIMILAR '#"#"#"' ESCAPE '#')
SELECT regexp_like('a', 'a', 'g')
SELECT regexp_match('a', 'a', 'g')
SELECT regexp_split_to_array('a', 'a', 'g')
SELECT regexp_replace('a', 'a', 'b', 'z')
SELECT regexp_replace('a', 'a', 'b', 0)
SELECT regexp_replace('a', 'a', 'b', 1, -1)
SELECT regexp_instr('a', 'a', 1, 0)
SELECT regexp_instr('a', 'a', 1, 1, 2)
