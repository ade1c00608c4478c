package dialect

import (
	"strings"
	"sync"
)

// The parser takes most keywords for names where it can, so a scan would not show that a warehouse refuses these.
const reservedEverywhere = `all alter and any as asc between both by case cast check collate column constraint create cross
	current_date current_time current_timestamp current_user default delete desc distinct drop else end except exists false
	fetch for foreign from full grant group having in inner insert intersect into is join lateral leading left like limit
	natural not null on or order outer primary references right select set some table then to trailing true union
	unique update using values when where window with`

var reservedIn = map[string]string{
	"bigquery": `array assert_rows_modified at contains cube current define enum escape exclude extract following graph_table
		grouping groups hash if ignore interval lookup merge new no nulls of over partition preceding proto qualify range recursive
		respect rollup rows struct tablesample treat unbounded unnest within`,
	"duckdb": `analyse analyze anti array asof asymmetric at deferrable describe do glob ilike initially isnull lambda notnull
		offset only overlaps pivot placing positional qualify returning semi show similar summarize symmetric tablesample
		unpivot variadic`,
	"mssql": `add backup begin break browse bulk close commit compute contains continue convert current cursor database declare
		escape exec execute exit external file function goto identity if index key merge of off open option over percent pivot
		plan print proc procedure public read restore return revoke rollback rowcount rule save schema statistics top tran
		transaction trigger truncate unpivot use user view while`,
	"mysql": `add before call change condition continue convert cube cursor database dense_rank describe div empty exit explain
		function generated grouping groups if ignore index interval key keys lag lead lines load lock long loop match mod of
		option out over partition range rank read release rename repeat replace require return row row_number rows schema show
		signal sql system trigger usage use write`,
	"oracle": `access add audit cluster comment compress connect current date decimal file float increment index initial integer
		level lock long minus mode number of offline online option prior public raw rename resource row rowid rownum rows
		session share size start sysdate trigger uid user validate view`,
	"postgres": `analyse analyze array asymmetric authorization binary collation concurrently current_catalog current_role
		current_schema deferrable do freeze ilike initially isnull localtime localtimestamp notnull offset only overlaps placing
		returning session_user similar symmetric system_user tablesample user variadic verbose`,
	"redshift": `aes128 aes256 allowoverwrite analyse analyze array authorization az64 backup binary blanksasnull bytedict bzip2
		connect credentials current_user_id deferrable deflate defrag delta delta32k disable do emptyasnull enable encode encrypt
		encryption explicit freeze globaldict256 globaldict64k gzip identity ignore ilike initially interval isnull language localtime
		localtimestamp lun luns lzo lzop minus mostly16 mostly32 mostly8 new notnull nulls off offline offset oid old only open overlaps
		parallel partition percent permissions pivot placing raw readratio recover rejectlog resort respect restore session_user similar
		snapshot start sysdate system tag tdes text255 text32k timestamp top truncatecolumns unnest unpivot user verbose wallet without`,
	"snowflake": `connect current following ilike increment localtime localtimestamp minus of qualify regexp revoke rlike row rows
		sample start tablesample trigger try_cast whenever`,
	"trino": `cube deallocate describe escape execute extract grouping listagg localtime localtimestamp normalize prepare
		recursive rollup skip trim unnest`,
}

// reservedWords holds each word after the name of its dialect and a space, or after a space alone.
var reservedWords = sync.OnceValue(func() map[string]bool {
	words := map[string]bool{}
	add := func(dialect, list string) {
		for word := range strings.FieldsSeq(list) {
			words[dialect+" "+word] = true
		}
	}
	add("", reservedEverywhere)
	for dialect, list := range reservedIn {
		add(dialect, list)
	}
	return words
})

// Reserves reports whether the warehouse takes a word for a name only in quotes.
func (d *Dialect) Reserves(word string) bool {
	key := " " + strings.ToLower(word)
	return reservedWords()[key] || reservedWords()[d.Name+key]
}
