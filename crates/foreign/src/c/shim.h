/* Follows the user's code, so it includes nothing and all its names start with ib_ or IB_. */

typedef union { long long ib_int; double ib_real; } ib_word;
typedef const __SIZE_TYPE__ *ib_slots;

/* An item returns 0, or 1 with the element and the value that it could not convert. */
struct ib_refusal { long long ib_element; double ib_value; };
#define IB_ITEM(ib_name) \
    __attribute__((visibility("hidden"))) int ib_name(ib_word *ib_m, ib_slots ib_s, struct ib_refusal *ib_r, int ib_stepping)
#define IB_REQUIRE(ib_ok, ib_v) \
    if (__builtin_expect(!(ib_ok), 0)) { ib_r->ib_element = ib_i; ib_r->ib_value = (double)(ib_v); return 1; }

/* The plus refuses whatever is not a number, and widens a bit-field. */
#define IB_IS_REAL(ib_x) _Generic(+(ib_x), float: 1, double: 1, long double: 1, default: 0)
#define IB_IS_DOUBLE(ib_x) _Generic(+(ib_x), double: 1, long double: 1, default: 0)
#define IB_FITS_INT(ib_v) ((ib_v) >= -0x1p63 && (ib_v) < 0x1p63)

/* An array is classed as the pointer that it decays to. A single value serves as an array of one. */
#define IB_IS_ARRAY(ib_x) (__builtin_classify_type(ib_x) == __builtin_classify_type((char *)0))
#define IB_AT(ib_x, ib_n) (__builtin_choose_expr(IB_IS_ARRAY(ib_x), (ib_x), &(ib_x))[ib_n])

/* Reading a value back shows whether its type holds it. */
#define IB_SEND_INT(ib_x, ib_v) { \
    const long long ib_n = (ib_v); \
    (ib_x) = ib_n; \
    IB_REQUIRE(IB_IS_REAL(ib_x) ? IB_FITS_INT((double)(ib_x)) && (long long)(ib_x) == ib_n \
                                : (long long)(ib_x) == ib_n && ((ib_x) > 0) == (ib_n > 0), ib_n) }
#define IB_SEND_REAL(ib_x, ib_v) { \
    const double ib_d = (ib_v); \
    if (IB_IS_REAL(ib_x)) { \
        (ib_x) = ib_d; \
        IB_REQUIRE(IB_IS_DOUBLE(ib_x) || __builtin_isfinite((double)(ib_x)), ib_d) \
    } else { \
        IB_REQUIRE(IB_FITS_INT(ib_d), ib_d) \
        const long long ib_whole = (long long)ib_d; \
        IB_SEND_INT(ib_x, ib_whole + (ib_d - ib_whole >= 0.5) - (ib_d - ib_whole <= -0.5)) \
    } }
#define IB_SEND_DURATION(ib_x, ib_v) if (IB_IS_REAL(ib_x)) IB_SEND_REAL(ib_x, (ib_v) / 1e9) else IB_SEND_INT(ib_x, ib_v)

#define IB_FETCH_REAL(ib_x, ib_v) (ib_v) = (double)+(ib_x); IB_REQUIRE(__builtin_isfinite(ib_v), ib_v)
#define IB_FETCH_BOOL(ib_x, ib_v) IB_REQUIRE(__builtin_isfinite((double)+(ib_x)), ib_x) (ib_v) = (ib_x) != 0;
#define IB_FETCH_INT(ib_x, ib_v) \
    IB_REQUIRE(!IB_IS_REAL(ib_x) || IB_FITS_INT((double)(ib_x)), ib_x) \
    (ib_v) = (long long)(ib_x); \
    IB_REQUIRE(IB_IS_REAL(ib_x) ? (ib_v) == (ib_x) : ((ib_v) > 0) == ((ib_x) > 0), ib_x)
#define IB_FETCH_DURATION(ib_x, ib_v) \
    if (IB_IS_REAL(ib_x)) { \
        const double ib_ns = (double)(ib_x) * 1e9; \
        IB_REQUIRE(IB_FITS_INT(ib_ns), ib_x) \
        (ib_v) = (long long)(ib_ns + (ib_ns < 0 ? -0.5 : 0.5)); \
    } else { IB_FETCH_INT(ib_x, ib_v) }

/* For the objects of an A2L file. A leaf is the first element of an array of up to five dimensions. */
#define IB_REFUSE(ib_bad, ib_why, ib_v) if (ib_bad) { ib_r->ib_element = ib_why; ib_r->ib_value = (double)(ib_v); return 1; }
#define IB_FIRST(ib_name, ib_x) __typeof__(&IB_AT(ib_x, 0)) ib_name = &IB_AT(ib_x, 0);
/* Step by step, since nested macros would spell the symbol 243 times. */
#define IB_DECLARE_LEAF(ib_x) \
    IB_FIRST(ib_d1, ib_x) IB_FIRST(ib_d2, *ib_d1) IB_FIRST(ib_d3, *ib_d2) IB_FIRST(ib_d4, *ib_d3) IB_FIRST(ib_leaf, *ib_d4)
#define IB_IS_STRUCT(ib_x) (__builtin_classify_type(ib_x) >= __builtin_classify_type(*(struct ib_refusal *)0))
#define IB_IS_POINTER(ib_x) __builtin_types_compatible_p(__typeof__(ib_x), __typeof__(&IB_AT(ib_x, 0)))
#define IB_IS(ib_qualifier, ib_p) __builtin_types_compatible_p(__typeof__(ib_p), ib_qualifier __typeof__(*ib_p) *)
#define IB_NUMBER(ib_x, ib_type) __builtin_choose_expr(IB_IS_STRUCT(ib_x), (ib_type)0, (ib_x))
#define IB_IS_LIKE(ib_x, ib_type, ib_minds_sign) \
    (sizeof(ib_x) == sizeof(ib_type) && IB_IS_REAL(ib_x) == IB_IS_REAL((ib_type)0) \
     && (!(ib_minds_sign) || IB_IS_REAL(ib_x) || ((__typeof__(ib_x))-1 < 0) == ((ib_type)-1 < 0)))
#ifdef __clang__
#define IB_IS_GCC 0
#else
#define IB_IS_GCC 1
#endif
